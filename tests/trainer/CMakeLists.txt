# Tests of the trainer.
