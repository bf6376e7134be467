  - name: safeguards
    rules:
      - name: ssh-private-keys
        description: SSH private keys may not be read
        # Keys can have any name, so this names what is not one. An agent's tools may not read the
        # folder as a whole either, as `cp -r` and `grep -r` would. In a confined run the system's
        # own ssh may log in and sign. Name only programs that you cannot overwrite.
        condition: >-
          access == "read" && path_within(dest_path, home + "/.ssh")
          && (is_tool_call || !dest_path.endsWith("/.ssh"))
          && !dest_path.endsWith(".pub") && !dest_path.contains("/.ssh/config")
          && !dest_path.contains("/.ssh/known_hosts") && !dest_path.contains("/.ssh/authorized_keys")
          && !dest_path.endsWith("/.ssh/allowed_signers")
          && !(program in ["/usr/bin/ssh", "/usr/bin/ssh-keygen"])
        action: deny

      - name: other-ssh-private-keys
        description: SSH private keys may not be read
        condition: >-
          access == "read" && dest_path.contains("ssh/") && !dest_path.endsWith(".pub") && [
            "/root/.ssh/id_*", "/home/*/.ssh/id_*", "/Users/*/.ssh/id_*", "/etc/ssh/ssh_host_*_key"
          ].exists(pattern, glob(pattern, dest_path))
          && !(program in ["/usr/bin/ssh", "/usr/bin/ssh-keygen"])
        action: deny

      - name: browser-credentials
        description: browser profiles hold passwords and cookies
        # Chromium opens its crash reporter's settings here even when it has another profile.
        condition: >-
          access == "read" && path_within(dest_path, home)
          && (dest_path.startsWith(home + "/.") || path_within(dest_path, home + "/snap")) && [
            "/.mozilla/firefox", "/.config/mozilla", "/.config/google-chrome", "/.config/chromium",
            "/.config/BraveSoftware", "/.config/microsoft-edge", "/.config/vivaldi", "/.config/opera",
            "/snap/firefox", "/snap/chromium", "/.var/app/org.mozilla.firefox",
            "/.var/app/com.google.Chrome", "/.local/share/keyrings"
          ].exists(folder, path_within(dest_path, home + folder))
          && !(program != "" && dest_path.endsWith("/Crash Reports/settings.dat"))
        action: deny

      - name: browser-credentials-macos-windows
        description: browser profiles hold passwords and cookies
        condition: >-
          access == "read" && path_within(dest_path, home)
          && (path_within(dest_path, home + "/Library")
              || path_within(dest_path, home + "/AppData")) && [
            "/Library/Application Support/Google/Chrome", "/Library/Application Support/Firefox",
            "/Library/Application Support/Chromium", "/Library/Application Support/BraveSoftware",
            "/Library/Application Support/Microsoft Edge", "/Library/Cookies", "/Library/Keychains",
            "/AppData/Local/Google/Chrome/User Data", "/AppData/Local/Microsoft/Edge/User Data",
            "/AppData/Local/BraveSoftware", "/AppData/Roaming/Mozilla/Firefox"
          ].exists(folder, path_within(dest_path, home + folder))
        action: deny

      - name: shell-startup-files
        description: shell start-up files may not be changed
        condition: >-
          access in ["write", "delete"] && path_within(dest_path, home)
          && (dest_path.startsWith(home + "/.") || path_within(dest_path, home + "/Documents")) && [
            "/.bashrc", "/.bash_profile", "/.bash_login", "/.bash_logout", "/.bash_aliases",
            "/.bashrc.d", "/.profile", "/.zshrc", "/.zshenv", "/.zprofile", "/.zlogin", "/.zlogout",
            "/.kshrc", "/.cshrc", "/.tcshrc", "/.config/fish/config.fish", "/.config/fish/conf.d",
            "/.config/zsh/.zshrc", "/.config/zsh/.zshenv", "/.config/zsh/.zprofile",
            "/.config/powershell", "/Documents/PowerShell", "/Documents/WindowsPowerShell"
          ].exists(file, path_within(dest_path, home + file))
        action: deny

      - name: system-shell-startup-files
        description: shell start-up files may not be changed
        condition: >-
          access in ["write", "delete"] && dest_path.startsWith("/etc/") && [
            "profile", "profile.d", "bash.bashrc", "bashrc", "zsh", "zshrc", "zshenv", "zprofile", "fish"
          ].exists(file, path_within(dest_path, "/etc/" + file))
        action: deny

      - name: agent-settings
        description: an agent's settings can switch its hooks off
        # A project may keep its own in git, which has to check them out.
        condition: >-
          access in ["write", "delete"]
          && ({{names an agent's settings folder}})
          && [home, project_dir, start_dir].exists(top, [
            {{agents' settings files}}
          ].exists(file, path_within(dest_path, top + file))
            && !(top != home && program in ["/usr/bin/git", "/usr/lib/git-core/git"]))
        action: deny

      # The rest hold for an agent's tool calls only. Programs such as boto3 and pre-commit need
      # these files and addresses to work.
      - name: cloud-credentials
        description: an agent's tools may not read cloud credentials
        condition: >-
          is_tool_call && access == "read" && !dest_path.endsWith("/.aws/config")
          && (dest_path == home + "/.kube" || [
            "/.aws", "/.azure", "/.config/gcloud", "/.kube/config", "/.docker/config.json", "/.oci",
            "/.config/doctl", "/.terraform.d/credentials.tfrc.json", "/AppData/Roaming/gcloud"
          ].exists(place, path_within(dest_path, home + place)))
        action: deny

      - name: cloud-metadata
        description: an agent's tools may not reach a cloud metadata service
        condition: >-
          is_tool_call && (dest_domain in ["metadata.google.internal", "metadata.goog", "metadata"]
            || ["169.254.0.0/16", "fd00:ec2::/32", "100.100.100.200/32", "168.63.129.16/32"]
               .exists(network, dest_ip_in_cidr(dest_ip, network)))
        action: deny

      - name: git-hooks
        description: an agent's tools may not write git hooks
        condition: >-
          is_tool_call && access == "write"
          && (glob("**/.git/hooks/**", dest_path) || glob("**/.git/modules/**/hooks/**", dest_path))
        action: deny
