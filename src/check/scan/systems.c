#include "check/scan/systems.h"

#include "base/ascii.h"
#include "check/project/need.h"
#include "check/scan/words.h"

enum {
    LINUX = 1U << OS_LINUX,
    MACOS = 1U << OS_MACOS,
    WINDOWS = 1U << OS_WINDOWS,
    ELSEWHERE = WINDOWS << 1,
    LONGEST_PROGRAM_NAME = 64,
};

typedef struct SystemWords {
    SystemSet systems;
    const char *words;
} SystemWords;

static const SystemWords system_names[] = {
    {LINUX, "linux"},
    {MACOS, "darwin mac macos macosx osx"},
    {WINDOWS, "windows win win32 win64 nt mingw mingw32 mswin msys msvc cygwin"},
    {LINUX | MACOS, "unix posix"},
    {ELSEWHERE, "bsd freebsd openbsd netbsd dragonfly solaris sunos illumos aix plan9 haiku "
                "android termux ios wsl wasi"},
};

/* Programs of a desktop or an administrator, which code reaches only on some machines. */
static const SystemWords system_programs[] = {
    {LINUX, "xdg-open xdg-mime xdg-settings xclip xsel wl-copy wl-paste notify-send gsettings gio "
            "gnome-open kde-open systemctl journalctl loginctl service ldconfig ldd lsb_release "
            "lscpu lsblk lspci ip ss free getent nvidia-smi setsid xrandr pkexec"},
    {MACOS, "open pbcopy pbpaste osascript sw_vers xcrun xcodebuild xcode-select codesign hdiutil "
            "diskutil launchctl defaults security plutil otool lipo install_name_tool ditto say "
            "afplay screencapture sips mdfind ioreg system_profiler scutil networksetup dscl "
            "caffeinate pmset vm_stat xattr iconutil pkgbuild productbuild spctl"},
    {WINDOWS, "powershell tasklist taskkill wmic reg clip explorer rundll32 netsh ipconfig icacls "
              "schtasks cscript msiexec robocopy xcopy setx notepad signtool vswhere wsl cygpath "
              "winpty certutil chcp attrib"},
    {LINUX | MACOS, "bash tar gzip sysctl ifconfig lsof pgrep pkill killall less more man vi"},
    {ELSEWHERE, "wslpath wslview wslvar termux-open termux-clipboard-set freebsd-version sockstat"},
};

static const char never_needed[] =
    /* Built into a shell. */
    "alias bg break builtin case cd command continue declare do done echo elif else esac eval exec "
    "exit export false fg fi for function getopts hash history if jobs kill let local popd printf "
    "pushd pwd read readonly return select set shift shopt source test then time trap true type "
    "typeset ulimit umask unalias unset until wait while complete compgen compctl compdef autoload "
    "cls copy del dir md move pause ren start title ver "
    /* Part of every system that has them at all. */
    "sh cmd awk base64 basename cat chgrp chmod chown cksum clear cmp comm cp cut date dd df diff "
    "dirname du egrep env expr fgrep find getconf grep head hostname id install ln locale ls "
    "md5sum mkdir mkfifo mktemp mount mv nice nohup nproc od paste printenv ps readlink realpath "
    "reset rm rmdir sed seq sha1sum sha256sum sha512sum shasum sleep sort split stat stty sync "
    "tail tee timeout touch tput tr tty umount uname uniq wc where whereis which who whoami xargs "
    "yes sudo doas su renice "
    /* A system has one of these, and the others cannot be installed. */
    "apt apt-get apt-cache dpkg dpkg-query dnf yum rpm zypper pacman yay apk emerge xbps-install "
    "snap flatpak nix-env pkg brew port winget choco scoop";

static SystemSet find_systems(const SystemWords *table, size_t count, Str word)
{
    for (size_t i = 0; i < count; i++)
        if (str_is_one_of_any_case(word, table[i].words))
            return table[i].systems;
    return 0;
}

SystemSet systems_named(Str name)
{
    SystemSet systems = 0;
    for (Str word; name_next_word(&name, &word);) {
        /* No English word ends in these, so they count when run together: _psaix.py. */
        for (Str rest = STR("aix bsd osx sunos"), ending; str_next_word(&rest, &ending);)
            if (str_has_suffix(word, ending))
                word = ending;
        systems |= find_systems(system_names, COUNT_OF(system_names), word);
    }
    return systems;
}

bool systems_exclude(Str name, Os os)
{
    SystemSet systems = systems_named(name);
    return systems && !systems_include(systems, os);
}

static bool is_program_name(Str name)
{
    Str rest = name;
    str_take_while(&rest, need_is_program_byte);
    bool has_lower_case = false;
    for (size_t i = 0; i < name.length; i++)
        has_lower_case |= ascii_is_lower(name.data[i]);
    return !rest.length && has_lower_case && name.length <= LONGEST_PROGRAM_NAME &&
           ascii_is_alphanumeric(name.data[0]) && !strchr("-._", name.data[name.length - 1]);
}

Strength systems_weigh_program(Str program, Os os)
{
    if (!is_program_name(program))
        return STRENGTH_NONE;
    size_t dot = str_find_last_char(program, '.');
    Str extension = dot == STR_NOT_FOUND ? STR_EMPTY : str_skip(program, dot + 1);
    if (str_is_one_of_any_case(extension, "sh py js mjs cjs ts rb pl ps1 jar json txt out app"))
        return STRENGTH_NONE;
    if (str_is_one_of_any_case(extension, "exe cmd bat com"))
        return os == OS_WINDOWS ? STRENGTH_WEAK : STRENGTH_NONE;
    if (str_is_one_of_any_case(program, never_needed))
        return STRENGTH_NONE;
    SystemSet systems = find_systems(system_programs, COUNT_OF(system_programs), program);
    if (!systems)
        return STRENGTH_STRONG;
    return systems_include(systems, os) ? STRENGTH_WEAK : STRENGTH_NONE;
}
