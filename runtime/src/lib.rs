//! Runs vulcl kernels on Vulkan, from a module and its reflection.
