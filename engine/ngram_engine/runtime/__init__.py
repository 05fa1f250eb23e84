"""What every job needs: errors, progress, threads, kernels, memory and safe files."""
