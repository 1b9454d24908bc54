"""Signs on the deck that warn of hard corners and of gaps."""
