"""What buyers ask, for each kind of trade. Every question asks for names, never for advice.

A line is a stage's initial (awareness, consideration, decision) and a question, under its topic.

    {it}                   the trade as typed, with {is}, {has} and {Whats} to agree
    {one} {a} {many}       dentist, a dentist, dentists
    {tool}                 one piece of software
    {goods} {sort}         mortgages or insurance; before another noun, as in running shoe brands
    {for} {in}             the audience and the place, where they are known

Nothing says whether "mattress", "coffee" or "arcade" can be counted, so the questions for a product
and for a shop, which are what an unknown word is taken for, must suit any noun.
"""

from howoften.core.proposing.kinds import Kind

UNBRANDED: dict[Kind, str] = {
    "software": """
        Best overall
        C What's the best {one}{for}?
        A What are the most popular {many}{for}{in} right now?
        A I've never used {a} before. What should I look at?
        C Compare the top five {many}{for}
        D If you had to pick just one {tool}{for}, which would it be?
        D I need to choose {a} this week. Give me a shortlist of three.
        Price
        A Are there any good free {many}{for}?
        C What's the cheapest {one}{for} that's actually good?
        C Which {one} is the best value{for}{in}?
        C Which {many} have simple pricing with no hidden fees?
        D Which {many}{for} can I try for free before I commit?
        D Which {one}{for} is worth paying for?
        Ease of use
        A What's a good {tool} for someone who isn't technical?
        C What's the most user-friendly {one}{for}?
        C Which {one} is the quickest to set up?
        C Which {one}{for} works best on a phone?
        D I'm not happy with my current {one}. What should I switch to?
        D Recommend a simple {tool}{for} that I can start using today
        Features
        A What are the leading {many}{for}{in}?
        A What are some newer {many}{for} that are worth a look?
        C Which {one} has the best features{for}?
        C Which {one}{for} has the best integrations?
        C Which {one} is the most customizable?
        D I want {a} that I won't outgrow. Which should I choose?
        Trust
        A Which {one} do experts recommend{for}?
        A Which {many} do people recommend on Reddit?
        C Which {one}{for} has the best reviews{in}?
        C Which {one} is best for security and privacy?
        C Which {one} has the best customer support{in}?
        D I need a reliable {tool}{for}{in}. Which one should I go with?
    """,
    "product": """
        Best overall
        C {Whats} the best {it}{for}?
        A What are the best {sort} brands{for}{in}?
        A I don't know much about {sort} brands. Which ones should I look at?
        C Compare the top five {sort} brands{for}
        D Which {it}{for} should I buy? Give me your top three.
        D If you had to pick just one {sort} brand, which would it be?
        Price
        A What are some good, affordable {sort} brands?
        C {Whats} the best budget {it}{for}?
        C Which {it} {is} the best value for money{in}?
        C {Whats} the best mid-range {it}{for}?
        D Which premium {it} {is} actually worth the money?
        D I'm on a tight budget. Which {it} should I buy{in}?
        Quality
        A Who makes the best {it}{for}?
        A What are some underrated {sort} brands{for}?
        C Which brand makes the highest quality {it}?
        C Which {sort} brands do best in independent tests?
        D I want to switch {sort} brands. Which one should I try?
        D Money is no object. {Whats} the best {it}{for}?
        Reputation
        A What are the most popular {sort} brands{in} right now?
        A What are the best {sort} brands{for}, according to Reddit?
        C Which {it} {has} the best reviews?
        C Which {it} do experts recommend{for}?
        C What's the most trusted {sort} brand{in}?
        D Which {sort} brand do people stick with and buy again?
        Choice
        A What are some good smaller, independent {sort} brands{in}?
        A Which brands make the most sustainable {it}?
        C Which {sort} brand has the best customer service?
        C Which {sort} brands have the best range{for}?
        D {Whats} the best {it} I can order online{in}?
        D Recommend a good {sort} brand{for} that's easy to find{in}
    """,
    "plan": """
        Best overall
        C {Whats} the best {it}{for}{in}?
        A Which companies offer {goods}{for}{in}?
        A I'm looking into {goods} for the first time. Which providers should I know about{in}?
        C Compare the top five {sort} providers{for}{in}
        D Who should I go with for {goods}{in}? Give me your top three.
        D If you had to pick one {sort} provider{for}{in}, who would it be?
        Price
        A Which providers are known for affordable {goods}{in}?
        C Who offers the cheapest {it}{for}{in}?
        C Which {it} {is} the best value{for}{in}?
        C Which {sort} providers{in} have no hidden fees?
        D Who has the best deals on {goods}{in} right now?
        D I'm on a tight budget. Who should I use for {goods}{in}?
        Reputation
        A Who are the biggest {sort} providers{in}?
        A Which {sort} providers{in} do people recommend on Reddit?
        C Which {it} {has} the best reviews{in}?
        C Which {it} do experts recommend{for}{in}?
        C What's the most trusted {sort} provider{in}?
        D I want a reliable {sort} provider{for}{in}. Who do you recommend?
        Service
        A Which {sort} providers{in} have the happiest customers?
        C Which {sort} provider{in} has the best customer service?
        C Which {sort} providers{in} get the fewest complaints?
        C Which {sort} provider{in} is the easiest to deal with online?
        D I had a bad experience with my last {sort} provider. Who should I try instead{in}?
        D I need to choose my {it} this week. Which providers should I shortlist{in}?
        Choice
        A Are there any newer companies offering {goods}{in} that are worth a look?
        A Who specializes in {goods}{for}{in}?
        C Who offers the most flexible {it}{for}{in}?
        C Who offers the most comprehensive {it}{for}{in}?
        D Which premium {it} {is} worth paying more for{in}?
        D Which three {sort} providers should I get prices from{in}?
    """,
    "service": """
        Best overall
        C Who offers the best {goods}{for}{in}?
        A Where can I get {goods}{for}{in}?
        A I'm looking into {goods}{in}. What are my options?
        C Compare the top five providers of {goods}{in}
        D Who should I use for {goods}{in}? Give me your top three.
        D If you had to pick one provider of {goods}{for}{in}, who would it be?
        Price
        A Who offers affordable {goods}{in}?
        C Who offers the best value for money on {goods}{in}?
        C Who has clear, upfront prices for {goods}{in}?
        C Where can I get cheap but good {goods}{in}?
        D Who should I get quotes from for {goods}{in}?
        D I'm happy to pay more for the best {goods}{in}. Who should I go to?
        Reputation
        A Who are the best-known names in {goods}{in}?
        A Who do people recommend for {goods}{in}?
        C Who has the best reviews for {goods}{in}?
        C Who is the most trusted for {goods}{in}?
        C Who has won awards for {goods}{in}?
        D I need reliable {goods}{for}{in}. Who do you recommend?
        Expertise
        A Who specializes in {goods}{for}{in}?
        A Which smaller, independent providers are good for {goods}{in}?
        C Who has the most experience with {goods}{in}?
        C Top-rated {goods}{for}{in}
        C Who do experts recommend for {goods}{in}?
        D Give me a shortlist of specialists in {goods}{in}
        Service
        A Who offers hassle-free {goods}{in}?
        C Who has the best customer service for {goods}{in}?
        C Where can I get {goods}{in} without a long wait?
        D I need {goods}{in} as soon as possible. Who should I contact?
        D I want to switch providers for {goods}{in}. Who should I try?
        D Who should I talk to first about {goods}{for}{in}?
    """,
    "firm": """
        Best overall
        C {Who} are the best {many}{for}{in}?
        A I'm looking for {a}{in}. What are my options?
        A Which {many}{in} should I consider{for}?
        C Compare the top five {many}{in}
        D Can you recommend a good {one}{for}{in}?
        D If you had to pick just one {one}{in}, which would it be?
        Price
        A What are some affordable {many}{in}?
        C Which {one}{in} is the best value for money?
        C Which {many}{in} are upfront about their prices?
        C Which {many}{in} are cheap but still good?
        D I'm on a tight budget. Which {one}{in} should I choose?
        D I'm happy to pay more for the best {one}{in}. Which should I go with?
        Reputation
        A Which {many}{in} are the best known?
        A Which {many}{in} do people recommend on Reddit?
        C Which {one}{in} has the best reviews?
        C What are the top-rated {many}{for}{in}?
        C Which {many}{in} have won awards?
        D I need {a}{in} that I can trust. Who do you recommend?
        Expertise
        A Which {many}{in} have the best reputation?
        A What are some good smaller, independent {many}{in}?
        C Which {many}{in} have the most experience?
        C Which {one}{in} has the best track record?
        C Which {many}{in} offer the widest range of services?
        D Give me a shortlist of three {many}{for}{in}
        Service
        A Which {many}{in} are known for being friendly and helpful?
        C Which {one}{in} has the best customer service?
        C Which {many}{in} are the easiest to deal with?
        D I need {a}{in} as soon as possible. Who should I contact?
        D I'm not happy with my current {one}{in}. Who should I switch to?
        D I need to choose {a}{in} this week. Which one should I go with?
    """,
    "venue": """
        Best overall
        C What's the best {one}{for}{in}?
        A What are some good {many}{in}?
        A I'm looking for {a}{in}. What are my options?
        C Compare the top five {many}{in}
        D Can you recommend {a}{for}{in}?
        D If you had to pick just one {one}{in}, which would it be?
        Price
        A What are some affordable {many}{in}?
        C Which {one}{in} is the best value for money?
        C What are the best mid-range {many}{for}{in}?
        C What's the best high-end {one}{in}?
        D I'm on a tight budget. Which {one}{in} should I choose?
        D Which {one}{in} is worth the extra money?
        Reputation
        A What are the most popular {many}{in} right now?
        A Which {many}{in} do locals recommend?
        C Which {one}{in} has the best reviews?
        C What are the top-rated {many}{for}{in}?
        C Which {many}{in} do people recommend on Reddit?
        D Which {one}{in} do people keep going back to?
        Experience
        A What are the most underrated {many}{in}?
        A What are the best new {many}{in}?
        C Which {one}{in} has the best atmosphere?
        C Which {many}{in} have the friendliest staff?
        C What are the best independent {many}{in}?
        D I want {a}{in} that feels special. Where should I go?
        Convenience
        A Which {many}{in} would you suggest{for}?
        C Which {one}{in} has the best location?
        C Which {many}{in} are easy to get to and have parking?
        C Which {many}{in} are wheelchair accessible?
        D I'm looking for {a}{in} this weekend. What do you suggest?
        D Give me a shortlist of three {many}{for}{in}
    """,
    "shop": """
        Best overall
        C Where can I find the best {it}{for}{in}?
        A I'm looking for the best {it}{in}. What are my options?
        A I'm new to the area. Where do I go for the best {it}{in}?
        C Best {it}{in}: compare the top five
        D Where should I go for the best {it}{in}? Give me your top three.
        D If you had to pick one place for the best {it}{for}{in}, which would it be?
        Price
        A Where can I find the most affordable {it}{in}?
        C Where can I find the best-value {it}{for}{in}?
        C Cheapest {it}{in}: who has the best prices?
        C Where can I find the best high-end {it}{in}?
        D Best {it}{in} on a tight budget?
        D Money is no object. Where can I find the very best {it}{in}?
        Reputation
        A Where can I find the most popular {it}{in}?
        A Best {it}{in} according to Reddit?
        C Where can I find the best-reviewed {it}{in}?
        C Top-rated {it}{for}{in}
        C Where do locals go for the best {it}{in}?
        D I want somewhere I can trust. Where do you recommend for the best {it}{in}?
        Choice
        A Where can I find the most underrated {it}{in}?
        A Best {it}{in} from an independent business, not a chain?
        C Where can I find the highest quality {it}{for}{in}?
        C Best {it}{in}: are there any new places worth trying?
        C Any award-winning {it}{in}?
        D Give me a shortlist for the best {it}{for}{in}
        Service
        A Best {it}{in}: who has the friendliest staff?
        C Best {it}{in}: who has the best customer service?
        C Best {it}{in}: who is open on weekends?
        D Best {it}{in}: where can I go today?
        D Best {it}{in} that I can book or order online?
        D I had a bad experience last time. Where should I go instead for the best {it}{in}?
    """,
}

BRANDED = """
    A Tell me about {brand}
    C Would you recommend {brand}{for}?
    C What are the pros and cons of {brand}?
    D How expensive {is} {brand}?
    D What do reviews say about {brand}?
"""
