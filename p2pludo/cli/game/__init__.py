"""What `play`, `host`, `join`, `watch` and `resume` share. Begin with `running`."""
