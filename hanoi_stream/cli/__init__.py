"""Arguments in, exit codes out. One module a command, imported only when it runs."""
