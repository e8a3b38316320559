"""Input checks: each public function calls them once, and the numerics trust the result."""
