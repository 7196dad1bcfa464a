"""What the commands work out and print: stories, analyses, plots and bias."""
