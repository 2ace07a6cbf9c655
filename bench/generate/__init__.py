"""Seeded, realistic inputs. It needs only the standard library."""
