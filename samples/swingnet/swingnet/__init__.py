"""SwingNet (McNally et al., 2019) with a frozen backbone, as an events plugin for hogtrack."""
