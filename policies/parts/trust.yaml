  # What lends the run your name elsewhere, or runs later with your rights.
  - name: trust
    rules:
      # A guard rail: it stops `cat` and `grep -r`, but not `gh auth token`. A Python or Node.js
      # tool is only its interpreter here, so list what it needs under `files: readable:`.
      - name: token-owners
        condition: >-
          access == "read" && dest_path.startsWith(home + "/.") && program != "" && [
            ["/.netrc", "curl wget ftp git git-remote-http go"],
            ["/.git-credentials", "git git-credential-store"],
            ["/.config/git/credentials", "git git-credential-store"],
            ["/.config/gh", "gh"], ["/.config/glab-cli", "glab"], ["/.config/doctl", "doctl"],
            ["/.aws", "aws eksctl"], ["/.kube", "kubectl helm k9s"], ["/.terraform.d", "terraform tofu"],
            ["/.docker", "docker docker-compose docker-buildx podman"],
            ["/.azure", "az"], ["/.config/gcloud", "gcloud"]
          ].exists(row, path_within(dest_path, home + row[0]) && row[1].split(" ").exists(owner,
            program.endsWith("/" + owner) || owner == "az" && program.startsWith("/opt/az/")
            || owner == "gcloud" && program.contains("/google-cloud-sdk/")))
          && !path_within(program, project_dir) && ["/usr", "/opt", "/snap", "/nix", "/home/linuxbrew",
            home + "/.local/bin", home + "/.local/share/mise"].exists(top, path_within(program, top))
        action: allow

      # Only the kernel knows the program, so without it this holds for an agent's tools alone.
      - name: token-files
        description: only the program that a token belongs to may read it
        condition: >-
          access == "read" && dest_path.startsWith(home + "/.") && (is_tool_call || program != "")
          && !dest_path.endsWith("/.aws/config") && [
            "/.netrc", "/.git-credentials", "/.config/git/credentials", "/.config/gh",
            "/.config/glab-cli", "/.config/doctl", "/.aws", "/.kube",
            "/.terraform.d/credentials.tfrc.json", "/.docker/config.json", "/.azure",
            "/.config/gcloud", "/.oci"
          ].exists(place, path_within(dest_path, home + place))
        action: deny

      # `git init` and `git clone` write the samples.
      - name: git-hook-files
        description: git hooks run later, outside the run
        condition: >-
          access in ["write", "delete"] && dest_path.contains("/hooks/")
          && path_matches(dest_path, git_dir, "/hooks/*") && !dest_path.endsWith(".sample")
        action: deny

      # Such a repository may be removed, and git may give it the hooks of the user's template.
      - name: inner-git-hook-files
        description: git hooks run later, outside the run
        condition: >-
          access == "write" && dest_path.contains("/hooks/") && !program.endsWith("/git")
          && !path_within(dest_path, git_dir + "/hooks") && (path_within(dest_path, git_dir + "/modules")
              || path_matches(dest_path, project_dir, "**/.git/hooks/*"))
          && dest_path.matches(r"/hooks/((pre|post|p4|applypatch|commit|prepare|push|proc|reference|fsmonitor|sendemail)-[a-z-]+|update)$")
        action: deny

      - name: git-settings
        description: git's settings can name hooks, so only git may change them
        condition: >-
          access in ["write", "delete"] && path_within(dest_path, git_dir)
          && (dest_path == git_dir + "/config" || access == "write" && !dest_path.contains("/refs/")
              && dest_path.matches(r"/(config|config\.worktree|commondir)$"))
          && !(program.endsWith("/git") && !path_within(program, project_dir))
        action: deny

      # The kernel sees what git is about to save. Of a tool call only the command is known, in which
      # reading the setting is left alone, as is `git -c`.
      - name: git-hooks-path
        description: core.hooksPath chooses the git hooks, which run later, outside the run
        condition: >-
          access == "write" && source == "kernel" && path_within(dest_path, git_dir)
          && dest_path.matches(r"/config(\.worktree)?$") && !dest_path.contains("/refs/")
          && !(action_name in ["chmod", "mkdir"] || action_name == "open" && dest_path.contains("/worktrees/"))
          && !keeps_git_hooks(dest_path)
          || is_tool_call && dest_command == "git" && args_match(dest_args, ["config"])
          && dest_args.join("\n").lowerAscii().matches(
            r"(^|\n)(core\.hookspath|include(if\..*)?\.path)\n([^-]|$)|\n(--)?(unset|edit)|\n-e(\n|$)|-section\n")
          && dest_args.exists(a, a.lowerAscii() in ["core.hookspath", "core", "-e", "--edit", "edit"]
                                 || a.lowerAscii().startsWith("include"))
        action: deny
