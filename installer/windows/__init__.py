"""The Windows setup program and portable zip."""
