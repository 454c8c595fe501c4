import sys

from tadflow.cli import main

sys.exit(main())
