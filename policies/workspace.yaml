# The agent may change only the project, temporary files, package stores and its own state.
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
      - name: project-files
        condition: 'access != "" && path_within(dest_path, project_dir)'
        action: allow

      # That of a linked worktree or a submodule lies outside the project.
      - name: git-history
        condition: 'access in ["write", "delete"] && path_within(dest_path, git_dir)'
        action: allow

  # include parts/housekeeping.yaml

  - name: workspace
    rules:
      # Most caches are in the folders above. Beside these stores lie settings, and programs that are
      # on PATH, so the folders around them may be made but not changed.
      - name: package-stores
        condition: >-
          access in ["write", "delete"] && path_within(dest_path, home) && [
            {{package stores}}
          ].exists(store, path_within(dest_path, home + store)
                          || (action_name == "mkdir" && path_within(home + store, dest_path)))
        action: allow

      - name: more-package-stores
        condition: >-
          access in ["write", "delete"] && path_within(dest_path, home) && [
            {{more package stores}}
          ].exists(store, path_within(dest_path, home + store)
                          || (action_name == "mkdir" && path_within(home + store, dest_path)))
        action: allow

      - name: package-stores-macos-windows
        condition: >-
          access in ["write", "delete"] && path_within(dest_path, home) && [
            {{package stores of macOS and Windows}}
          ].exists(store, path_within(dest_path, home + store)
                          || (action_name == "mkdir" && path_within(home + store, dest_path)))
        action: allow

      # pnpm 10.18 and 11.1 try a hard link there, and otherwise look for a store elsewhere.
      - name: pnpm-link-test
        condition: >-
          access in ["write", "delete"] && ["/.local/share", "/Library", "/AppData/Local"]
          .exists(place, dest_path.startsWith(home + place + "/pnpm/_tmp_"))
        action: allow

      - name: outside-workspace
        description: only files in the project may be changed
        condition: 'access in ["write", "delete"]'
        action: deny

      - name: no-root
        description: commands may not run as another user
        condition: 'dest_command in ["sudo", "doas", "su", "pkexec"]'
        action: deny

      - name: force-push
        description: a forced push can lose others' commits
        condition: >-
          dest_command == "git" && args_match(dest_args, ["push"])
          && ["-f", "--force*", "--mirror", "+**"].exists(flag, args_match(dest_args, [flag]))
        action: approval_required

      - name: publish
        description: what is published cannot be taken back
        condition: >-
          dest_command != "" && !("--dry-run" in dest_args)
          && dest_args.exists(a, a in ["publish", "upload", "push", "--push", "deploy", "create"]) && (
            dest_command in ["npm", "pnpm", "bun", "deno", "jsr", "cargo", "uv", "poetry", "hatch",
              "flit", "pdm", "vsce", "gradle", "gradlew", "lerna", "changeset"] && args_match(dest_args, ["publish"])
            || dest_command == "yarn" && "publish" in dest_args && !("run" in dest_args)
            || dest_command in ["docker", "podman"] && ["push", "image push", "compose push", "--push"]
               .exists(words, args_match(dest_args, words.split(" ")))
            || ["twine upload", "gem push", "dotnet nuget push", "gh release create"].exists(line,
              line.startsWith(dest_command + " ") && args_match(dest_args, line.split(" ").filter(w, w != dest_command)))
            || dest_command in ["mvn", "mvnw"] && "deploy" in dest_args
            || dest_command.startsWith("python") && args_match(dest_args, ["-m", "twine", "upload"]))
        action: approval_required
