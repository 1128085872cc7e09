"""The two searches: tracing words on one board, and walking a trie on many."""
