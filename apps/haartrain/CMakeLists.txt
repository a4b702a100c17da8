# The trainer's command.
