"""The ledger: one append-only, signed log of every game. docs/ledger.md describes it."""
