# Certificates, their checkers and the proofs.
