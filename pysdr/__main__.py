"""``python -m pysdr``."""

from pysdr.commands import main

if __name__ == "__main__":
    raise SystemExit(main())
