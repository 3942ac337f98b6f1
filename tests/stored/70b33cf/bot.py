def act(observation, action_mask):
    return action_mask.nonzero()[0][-1]
