"""All SQL and migrations, and the readers and writers of outside formats."""
