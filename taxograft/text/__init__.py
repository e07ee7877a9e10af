"""Find links in English text without a language model: patterns, and a small fitted linker."""
