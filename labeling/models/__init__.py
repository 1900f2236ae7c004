"""Small models that several features use, and how fitted ones are saved."""
