"""A user-side shield that reranks a platform's list, after iAgent and i²Agent (Xu et al. 2025)."""
