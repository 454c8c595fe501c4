"""From a structure to geometry, vibrations, orbitals and excited states."""
