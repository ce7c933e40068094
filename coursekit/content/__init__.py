"""Reading and writing the course's sources: notebooks, lessons, sheets and the reference."""
