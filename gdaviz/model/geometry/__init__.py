"""Decision boundaries and regions, solved exactly over a plane."""
