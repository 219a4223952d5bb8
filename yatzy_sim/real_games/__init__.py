"""Games that people played: score `sheets`, their `notation`, a `review`, and the `adviser`."""
