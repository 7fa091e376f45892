"""The shipped manifests under a real kubelet: `make cluster`. See docs/deploy.md."""
