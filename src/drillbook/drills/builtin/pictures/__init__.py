"""Small SVG pictures, drawn from an instance's proven numbers. The card's style sheet colours them."""
