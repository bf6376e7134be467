  # What would act for the run from outside it, where no rule holds. To allow a socket, list it
  # under `network: sockets:`.
  - name: outsiders
    rules:
      - name: container-sockets
        description: >-
          a container could change any file; `sentinel-env audit --denied` says how to allow this
          socket
        condition: >-
          dest_scheme == "unix" && dest_path.matches(
            r"/(docker|podman|containerd|crio|buildkitd)[^/]*\.sock(\.ttrpc)?$|^@/containerd-shim/"
            + r"|/\.(docker|colima|lima|orbstack|rd)/|/(lxd|incus)[^/]*/unix\.socket|/libvirt/"
            + r"|/containers/podman/|^/mnt/wsl/")
        action: deny

      # A tmux of the run's own works with `tmux -S PATH`.
      - name: terminal-sockets
        description: >-
          a terminal or editor outside the run would start any command; `sentinel-env audit --denied`
          says how to allow this socket
        condition: >-
          dest_scheme == "unix" && dest_path.matches(
            r"/(tmux-\d+|screens?/S-[^/]+|\.screen|zellij(-\d+)?|wezterm|emacs\d*|nvim\.[^/]+)/"
            + r"|/vscode-ipc-[^/]*$|[/@](my)?kitty(-\d+)?$")
        action: deny

      # Any client of X11 can type into every window. Desktops have the first displays, and
      # xvfb-run starts at :99.
      - name: desktop-sockets
        description: >-
          the desktop would start any command; `sentinel-env audit --denied` says how to allow this
          socket
        condition: >-
          dest_scheme == "unix" && dest_path.matches(r"/\.X11-unix/X\d$|^@/org/freedesktop/")
        action: deny

      # systemd, D-Bus, WSL's interop, snapd and window managers all listen here, so this names what
      # may be reached: name services, logs, databases, agents that sign, and screen and sound.
      - name: service-sockets
        description: >-
          a service such as systemd or D-Bus could act for the run; `sentinel-env audit --denied`
          says how to allow this socket
        condition: >-
          dest_scheme == "unix" && dest_path.matches(r"^(/private)?(/var)?/run/|^@?/tmp/dbus-")
          && !dest_path.matches(
            r"/run/(nscd|avahi-daemon|systemd/(resolve|userdb|journal)|media|pcscd)/"
            + r"|/run/(postgresql|mysqld|mariadb|redis|valkey|memcached|mongodb)[^/]*/"
            + r"|/(gnupg/.*|(keyring|gcr)/ssh|(open)?ssh[-_]a(gent|uth)[^/]*)$"
            + r"|/vscode-(git|ssh-auth)-[^/]*$"
            + r"|/run/user/\d+/(wayland-\d+|pulse/native|pipewire-\d+)$")
        action: deny

      - name: moved-agent-settings
        description: an agent's settings can switch its hooks off
        condition: >-
          access in ["write", "delete"] && agent_dirs.exists(top, [
            {{names of agents' settings files}}
          ].exists(file, path_within(dest_path, top + file)))
        action: deny
