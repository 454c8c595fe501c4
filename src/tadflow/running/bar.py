"""The progress bar."""

import threading

from tqdm import tqdm


class Bar(tqdm):
    """One process draws it. tqdm's lock between processes would be reported as leaked by a fork."""


Bar.set_lock(threading.RLock())
