#include "catalog/wrappers.h"

#define NPM_VALUED "--package --filter --cache --prefix --registry --userconfig --workspace"

#define OP_VALUED "--account --config --encoding --format --session"

/* As of pnpm 12.30. */
#define PNPM_VALUED                                                                          \
    NPM_VALUED " -F --filter-prod --allow-build --cpu --os --libc --env-file --store-dir "   \
               "--state-dir --npmrc-auth-file --workspace-packages --workspace-concurrency " \
               "--http-proxy --https-proxy --no-proxy --reporter --loglevel --test-pattern " \
               "--changed-files-ignore-pattern"

static const Wrapper wrappers[] = {
    {"sh bash dash zsh ksh ash mksh", "-o +o -O +O --rcfile --init-file", WRAPPER_POSIX_SHELL},
    {"fish csh tcsh nu", .kind = WRAPPER_OTHER_SHELL, .line = "-c --command -C --init-command"},
    {"cmd cmd.exe powershell powershell.exe pwsh", .kind = WRAPPER_WINDOWS_SHELL,
     .separator = "/c /k -c -command"},

    {"eval", .kind = WRAPPER_JOINED_LINE, .shares_shell = true},
    {"trap", .kind = WRAPPER_HANDLER_LINE},
    {"command builtin", .runs_nothing = "-v -V", .shares_shell = true},
    {"exec", "-a"},

    {"sudo doas pkexec",
     "-u -g -h -p -C -R -T -U -r -t --user --group --host --prompt --role --type --chroot",
     .folder = "-D --chdir", .runs_nothing = "-l --list -e --edit", .takes_assignments = true},
    {"su runuser script", "-s -g -G --shell", WRAPPER_OPTION_LINE, .line = "-c --command"},
    {"env", "-u -P -a --unset --argv0", .folder = "-C --chdir", .line = "-S --split-string",
     .takes_assignments = true},
    {"cross-env", .takes_assignments = true},
    {"cross-env-shell", .kind = WRAPPER_JOINED_LINE, .takes_assignments = true}, /* as of 10.1 */
    {"xargs", "-I -n -P -L -s -d -E -a --max-args --max-procs --delimiter --arg-file",
     WRAPPER_PER_INPUT},
    {"find", .kind = WRAPPER_PER_FILE, .separator = "-exec -execdir -ok -okdir",
     .takes_names = true},
    {"nohup setsid busybox unbuffer chronic"},
    {"timeout gtimeout", "-s -k --signal --kill-after", .own_operands = 1},
    {"time", "-f -o --format --output"},
    {"nice ionice", "-n -c --adjustment --class --classdata"},
    {"stdbuf", "-i -o -e --input --output --error"},
    {"caffeinate", "-t -w"},
    {"watch", "-n --interval", WRAPPER_JOINED_LINE},
    {"flock", "-w -E --timeout", .line = "-c --command", .own_operands = 1},
    {"chroot taskset chrt", "--userspec --groups", .own_operands = 1},
    {"strace ltrace", "-e -o -p -s -u -E -P -a -b -I -O -S -X"},

    /* mise 2026.4: the operands before "--" are tools, such as node@20. */
    {"mise",
     "-E -j -P -s -t --env --jobs --profile --shell --tool --output --log-level --allow-env "
     "--allow-net --allow-read --allow-write",
     .subcommands = "exec x", .separator = "--", .folder = "-C --cd", .line = "-c --command",
     .accepts_short_equals = true},
    {"asdf goenv jenv nodenv pyenv rbenv", .subcommands = "exec"},
    /* rustup 1.29 takes a toolchain first. */
    {"rustup", .subcommands = "run", .own_operands = 1},
    /* https://docs.volta.sh/reference/run */
    {"volta", "--node --npm --pnpm --yarn --env", .subcommands = "run"},
    /* fnm 1.38 */
    {"fnm", "--using --node-dist-mirror --fnm-dir --log-level --arch --version-file-strategy",
     .subcommands = "exec"},
    /* direnv 2.32 loads the folder's variables but does not enter it. */
    {"direnv", .subcommands = "exec", .own_operands = 1, .own_operand_is_optional = true},
    /* https://developer.1password.com/docs/cli/reference/commands/run */
    {"op", OP_VALUED " --env-file --environment", .subcommands = "run"},
    /* The aliases of its shell plugins are `op plugin run -- COMMAND`. */
    {"op", OP_VALUED, .subcommands = "plugin", .separator = "--"},
    /* Three programs have this name: python-dotenv 1.2, then dotenv-cli 11 and Ruby's dotenv. */
    {"dotenv", "-f -q -e --file --quote --export", .subcommands = "run"},
    {"dotenv dotenv-cli", "-e -v -p -f -t --file --quote --export --template",
     .optionally_valued = "-c -q --quiet", .runs_nothing = "get list set unset",
     .lone_operand_is_line = true},

    /* In npm 11, -p is short for --package only to npx. */
    {"npx bunx", NPM_VALUED " -p -w --from --with --python", .line = "-c --call",
     .accepts_short_equals = true, .takes_names = true, .runs_npm_packages = true},
    {"npm", NPM_VALUED " -w", .subcommands = "exec x dlx", .line = "-c --call",
     .accepts_short_equals = true, .takes_names = true, .runs_npm_packages = true,
     .takes_later_options = true},
    /* dlx enters the folder in pnpm 12.30, but not in pnpm 10. */
    {"pnpx pnx", PNPM_VALUED " -p", .folder = "-C --dir --prefix", .shell_mode = "-c --shell-mode",
     .may_stay = true, .accepts_short_equals = true, .takes_names = true,
     .runs_npm_packages = true},
    {"pnpm pn", PNPM_VALUED, .subcommands = "dlx", .folder = "-C --dir --prefix",
     .shell_mode = "-c --shell-mode", .may_stay = true, .accepts_short_equals = true,
     .takes_names = true, .runs_npm_packages = true},
    {"pnpm pn", PNPM_VALUED, .subcommands = "exec x", .folder = "-C --dir --prefix",
     .shell_mode = "-c --shell-mode", .accepts_short_equals = true, .takes_names = true,
     .runs_npm_packages = true},
    {"yarn", NPM_VALUED " -p", .subcommands = "exec x dlx", .line = "--call", .takes_names = true,
     .runs_npm_packages = true},
    {"bun", NPM_VALUED " -p", .subcommands = "x", .line = "--call", .takes_names = true,
     .runs_npm_packages = true},
    {"bun bundle", NPM_VALUED, .subcommands = "exec x dlx", .line = "--call",
     .lone_operand_is_line = true, .takes_names = true},
    {"uvx", "-p --package --from --with --python", .line = "-c --call", .takes_names = true},
    {"conda mamba micromamba", "-n -p --name --prefix", .subcommands = "run", .folder = "--cwd",
     .takes_names = true},
    {"uv poetry pipenv pdm hatch pipx",
     "-p --python --with --project --extra --group --package --env-file", .subcommands = "run",
     .folder = "--directory", .takes_names = true},
};

const Wrapper *wrapper_next(const Wrapper *previous)
{
    const Wrapper *next = previous ? previous + 1 : wrappers;
    return next < wrappers + COUNT_OF(wrappers) ? next : NULL;
}

const Wrapper *wrapper_next_named(Str name, const Wrapper *previous)
{
    for (const Wrapper *row = wrapper_next(previous); row; row = wrapper_next(row)) {
        /* Every command of a decision comes here, and the first test is much the quicker. */
        if (str_is_one_of_any_case(name, row->names) && str_is_one_of(name, row->names))
            return row;
    }
    return NULL;
}

bool wrapper_is(Str name, WrapperKind kind)
{
    const Wrapper *row = wrapper_next_named(name, NULL);
    while (row && row->kind != kind)
        row = wrapper_next_named(name, row);
    return row != NULL;
}
