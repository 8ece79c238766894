"""Published forensic scores. Each says which of its inputs were missing."""
