// The generated client imports this, and uses nothing from it.
