"""The files made from a Result: data, pictures and the overlay video."""
