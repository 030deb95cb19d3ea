"""Identity across builds."""
