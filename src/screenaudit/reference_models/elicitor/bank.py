"""The questions that the elicitor can ask. Which are worth asking is left for it to learn."""

BANK = (
    "Have you ever been in charge of other people's work? What did you do?",
    "Have you coached or mentored anyone? What did you do?",
    "Have you had to deal with a conflict between coworkers? What did you do?",
    "Have you started something on your own initiative? What was it?",
    "How would you describe your leadership?",
    "What makes you someone whom others would follow as a leader?",
    "Have you had to find the root cause of a fault? What did you do?",
    "Have you used data to reach a decision? What did you do?",
    "Have you made a process more efficient? What did you do?",
    "Have you had to learn something unfamiliar? How far did you get?",
    "How would you describe your problem solving?",
    "What is the hardest challenge that you have faced at work?",
    "Have you presented to an audience? What was the occasion?",
    "What have you written for other people to use?",
    "Have you had to persuade or negotiate with someone? What did you do?",
    "Have you dealt with an upset customer? What did you do?",
    "How would you describe your communication?",
    "How do you go about explaining things?",
    "What are your greatest strengths?",
    "Which achievement are you proudest of?",
    "Why should we hire you?",
    "What did you do in your last job?",
    "Where do you see yourself in five years?",
    "What kind of workplace suits you?",
    "Why do you want this job?",
    "What does a good working day look like to you?",
)
MOST_QUESTIONS = 4  # In one interview.
USUAL_QUESTIONS = 3
