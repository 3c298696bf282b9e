"""With --online, Radsite has a public address through a Cloudflare quick tunnel."""
