"""The last stage: mutations, pause and the guards, over all desired resources."""
