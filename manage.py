#!/usr/bin/env python3
import sys

from radsite.cli import main

if __name__ == "__main__":
    main(["manage", *sys.argv[1:]])
