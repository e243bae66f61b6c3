"""Times puzzlec beside its peers. Run `python -m bench --help` from the checkout."""
