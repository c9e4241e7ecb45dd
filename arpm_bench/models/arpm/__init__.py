"""The almost Random Projection Machine of Maszczyk and Duch (2010), and what its last section proposes."""
