  # What agents and interpreters write just to work.
  - name: housekeeping
    rules:
      - name: agent-state
        condition: >-
          access in ["write", "delete"] && path_within(dest_path, home) && ([
            {{general caches}},
            {{agents' folders}}
          ].exists(place, path_within(dest_path, home + place)
                          || (action_name == "mkdir" && path_within(home + place, dest_path)))
            || {{is an agent's state file}})
        action: allow

      - name: moved-folders
        condition: >-
          access in ["write", "delete"] && (cache_dirs + agent_dirs).exists(place,
            path_within(dest_path, place)
            || (action_name == "mkdir" && path_within(place, dest_path)))
        action: allow

      - name: bytecode-caches
        condition: >-
          access in ["write", "delete"] && dest_path.contains("/__pycache__")
          && glob("**/__pycache__/**", dest_path)
        action: allow

      - name: devices
        condition: >-
          access == "write" && (dest_path == "/dev/null" || dest_path.matches(
            r"^/dev/(zero|full|u?random|tty|ptmx|std(in|out|err)|kvm|kfd|dxg|nvidia[^/]*)$"
            + r"|^/(dev/(fd|pts|dri)|proc/self/fd)(/|$)"))
        action: allow

      # Sandboxes, debuggers and runtimes write these. The kernel's supervisor keeps them from the
      # memory of processes outside the run, and also judges where the links lead.
      - name: process-files
        condition: >-
          access in ["write", "delete"] && source == "kernel" && dest_path.matches(
            r"^/dev/fd/|^/proc/(self|thread-self|\d+)(/task/\d+)?/((fd|cwd|root)/"
            + r"|([ug]id_map|setgroups|oom_(score_)?adj|comm|mem|coredump_filter|clear_refs)$)"
            + r"|^/proc/sys/user/max_\w+_namespaces$")
        action: allow

      # In containers and CI the home folder can itself be in a temporary one.
      - name: temporary-files
        condition: >-
          access in ["write", "delete"] && [temp_dir, "/tmp", "/private/tmp", "/var/tmp", "/dev/shm"]
          .exists(place, path_within(dest_path, place)
                         && !(path_within(dest_path, home) && path_within(home, place)))
        action: allow

      - name: histories
        condition: >-
          access in ["write", "delete"] && dest_path.startsWith(home + "/.")
          && dest_path.substring(size(home))
             .matches(r"^/\.(\w+_history|lesshs|viminf|wget-hsts)[^/]*$")
        action: allow

      # Claude Code 2.1 adds its files to git's list of ignored ones, and its sandbox needs the folder.
      - name: agent-set-up
        condition: >-
          access == "write" && (dest_path == home + "/.config/git/ignore" || action_name == "mkdir"
            && dest_path in [home + "/.config/git", home + "/.config/anthropic"])
        action: allow

      # Known hosts, and the sockets of shared connections.
      - name: ssh-state
        condition: >-
          access in ["write", "delete"] && program == "/usr/bin/ssh"
          && path_within(dest_path, home + "/.ssh") && !dest_path.contains("/.ssh/id_")
          && (dest_path.contains("/.ssh/known_hosts")
              || action_name in ["mkdir", "bind", "link", "unlink"])
        action: allow

      # Chromium's throwaway profiles, and the crash reports that it keeps outside any profile.
      - name: headless-browsers
        condition: >-
          access in ["write", "delete"] && dest_path.startsWith(home + "/.config")
          && ["chromium", "google-chrome", "google-chrome-for-testing"].exists(browser,
            ["-headless", "/Crash Reports"].map(part, home + "/.config/" + browser + part)
            .exists(place, path_within(dest_path, place)
                           || (action_name == "mkdir" && path_within(place, dest_path))))
        action: allow

      # Locks, sockets and the trust database, for signing.
      - name: gpg-state
        condition: >-
          access in ["write", "delete"] && program in ["/usr/bin/gpg", "/usr/bin/gpg-agent"]
          && dest_path.matches(r"/(\.|run/user/\d+/)gnupg(/d\.\w+)?"
            + r"(/(\.#lk[^/]*|[^/]*\.lock|S\.[^/]*|random_seed|trustdb\.gpg|private-keys-v1\.d))?$")
        action: allow
