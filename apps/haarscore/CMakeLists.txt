# The scorer's command.
