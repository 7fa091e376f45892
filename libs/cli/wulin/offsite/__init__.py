"""`wulin offsite`: encrypted backups in an S3-compatible store."""
