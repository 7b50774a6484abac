//! What a host needs to know about a module that vulcl compiled.
