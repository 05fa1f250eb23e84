"""From doubts to findings, and which of those may be applied unseen."""
