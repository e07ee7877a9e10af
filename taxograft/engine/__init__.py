"""What every graph runs on: its models, its state, a run's working memory and the rules of admission."""
