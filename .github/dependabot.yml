version: 2
updates:
  - package-ecosystem: github-actions
    directories: ["/", "/host"]
    schedule: {interval: weekly}
    cooldown: {default-days: 7}
    groups:
      actions: {patterns: ["*"]}
  # The hashed locks. They constrain each other, so they move in one pull request.
  - package-ecosystem: pip
    directory: /requirements
    schedule: {interval: weekly}
    cooldown: {default-days: 7}
    groups:
      locks: {patterns: ["*"]}
