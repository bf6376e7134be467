# The agent may look but not touch: no file is changed, and its tools start only commands that read.
#
# The first rule whose condition is true decides. Try yours with `sentinel-env policy test`,
# and check the file with `sentinel-env policy lint`.
default: allow

# The kernel holds every program to these rules, where it can. `required` refuses to run otherwise.
confine: true

policies:
  # include parts/yours.yaml

  # include parts/safeguards.yaml

  # include parts/trust.yaml

  # include parts/outsiders.yaml

  - name: project
    rules:
      # First, because the project may lie in a temporary folder.
      - name: read-only-project
        description: the project is read-only
        condition: >-
          access in ["write", "delete"] && path_within(dest_path, project_dir)
          && !path_within(home, project_dir) && !dest_path.contains("/__pycache__")
        action: deny

  # include parts/housekeeping.yaml

  - name: read-only
    rules:
      - name: read-only-files
        description: files are read-only
        condition: 'access in ["write", "delete"]'
        action: deny

      - name: git-queries
        # The arguments, one to a line: where to run, then a subcommand that only looks.
        condition: >-
          dest_command == "git" && dest_args.join("\n").matches(
            r"^(-C\n.*\n|--no-pager\n|-P\n)*(status|log|diff|show|blame|grep|ls-files|ls-tree|"
            + r"rev-parse|rev-list|describe|shortlog|cat-file|merge-base|check-ignore|--version|"
            + r"(stash|worktree)\nlist|config\n(--get|--get-all|--list|-l)|remote\nget-url|"
            + r"(branch|remote|tag)(\n(-a|-r|-v|-vv|-l|--all|--list|--show-current))*$)(\n|$)")
          && !dest_args.exists(a, a.startsWith("--output") || a.startsWith("-O")
                                  || a.startsWith("--open-files"))
        action: allow

      - name: shell-builtins
        condition: >-
          dest_command in ["", ":", "[", "break", "cd", "command", "continue", "declare", "echo", "exit",
            "export", "false", "let", "local", "popd", "printf", "pushd", "pwd", "read", "return",
            "set", "shift", "test", "true", "type", "unset", "wait"]
        action: allow

      # Unconfined, what a native command writes cannot be seen, so only those known to read may
      # start. With `confine: required` you can drop this rule: the kernel holds the files.
      - name: read-only-commands
        description: only commands that read may be started
        condition: >-
          is_tool_call && action_type == "command_exec"
          && !(dest_command in ["basename", "bash", "cat", "cmp", "column", "comm", "cut", "date", "df",
               "diff", "dirname", "du", "env", "file", "find", "fold", "grep", "head", "hexdump", "id",
               "jq", "ls", "md5sum", "nl", "od", "paste", "ps", "readlink", "realpath", "rev", "rg",
               "sed", "seq", "sh", "sha256sum", "sleep", "sort", "stat", "strings", "tac", "tail",
               "timeout", "tr", "tree", "uname", "uniq", "wc", "which", "whoami", "xargs", "zsh"])
        action: deny
